package logrus

import "fmt"

func Dump(v any) { fmt.Println(v) }
