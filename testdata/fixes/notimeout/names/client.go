package names

import "net/http"

var client = new(http.Client)
