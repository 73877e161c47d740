package exporter

type (
	Settings struct{}
	Logs     interface{}
)
