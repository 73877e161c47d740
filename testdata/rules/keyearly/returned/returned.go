// The error goes back to a caller that delivers the message again.
package returned

import (
	"context"
	"database/sql"
)

type Message struct{ ID, To string }

type Inbox struct {
	DB   *sql.DB
	Mail func(ctx context.Context, to string) error
}

func (in *Inbox) fresh(ctx context.Context, id string) (bool, error) {
	res, err := in.DB.ExecContext(ctx, "INSERT IGNORE INTO processed_messages (id) VALUES (?)", id)
	if err != nil {
		return false, err
	}
	n, err := res.RowsAffected()
	return n == 1, err
}

func (in *Inbox) Handle(ctx context.Context, m *Message) error {
	fresh, err := in.fresh(ctx, m.ID) // want `stays marked`
	if err != nil || !fresh {
		return err
	}
	return in.Mail(ctx, m.To)
}
