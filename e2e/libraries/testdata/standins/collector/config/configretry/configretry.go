package configretry

type BackOffConfig struct{ Enabled bool }
