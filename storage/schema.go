package storage

import (
	"embed"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

//go:embed schema.sql migrations views
var schemaFiles embed.FS

func schema() sqlite.Schema {
	return sqlite.Schema{Files: schemaFiles, Steps: map[int][]func(*sqlite.Conn){3: {hideWebhookAddresses, keepLastSettings, describePlans}}}
}
