package plog

type Logs struct{}
