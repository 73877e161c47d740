package exporterhelper

import (
	"context"

	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/pdata/plog"
)

type (
	Option        func()
	TimeoutConfig struct{}
)

func WithRetry(configretry.BackOffConfig) Option { return nil }
func WithTimeout(TimeoutConfig) Option           { return nil }

func NewLogs(context.Context, exporter.Settings, any, func(context.Context, plog.Logs) error, ...Option) (exporter.Logs, error) {
	return nil, nil
}
