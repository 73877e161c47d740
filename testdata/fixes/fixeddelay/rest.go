package fixeddelay

import "time"

func rest() { time.Sleep(2 * time.Second) }
