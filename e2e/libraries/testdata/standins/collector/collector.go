// Package collector stands in for the modules of the OpenTelemetry Collector. The packages below have some of their signatures, and none of their code.
package collector
