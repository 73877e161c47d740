package collector

import (
	"context"

	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/pdata/plog"

	"example.com/libraries/api"
)

type shipper struct{ url string }

func (s *shipper) push(ctx context.Context, _ plog.Logs) error { return api.Charge(ctx, s.url) }

func (s *shipper) pushOnce(ctx context.Context, _ plog.Logs) error {
	if err := api.Charge(ctx, s.url); err != nil {
		return consumererror.NewPermanent(err)
	}
	return nil
}

func Retried(ctx context.Context, set exporter.Settings, config configretry.BackOffConfig, url string) (exporter.Logs, error) {
	s := &shipper{url}
	return exporterhelper.NewLogs(ctx, set, nil, s.push, exporterhelper.WithTimeout(exporterhelper.TimeoutConfig{}), exporterhelper.WithRetry(config)) // want retry4xx
}

func Sound(ctx context.Context, set exporter.Settings, config configretry.BackOffConfig, url string) {
	s := &shipper{url}
	_, _ = exporterhelper.NewLogs(ctx, set, nil, s.pushOnce, exporterhelper.WithRetry(config))
	_, _ = exporterhelper.NewLogs(ctx, set, nil, s.push)
	_, _ = exporterhelper.NewLogs(ctx, set, nil, s.push, exporterhelper.WithRetry(configretry.BackOffConfig{Enabled: false}))
}
