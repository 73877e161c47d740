// Package cloud stands for a vendor's SDK.
package cloud

import (
	"crypto/rand"
	"crypto/tls"
)

type Client struct{ conn *tls.Conn }

func (c *Client) CreateZone(name, clientToken string) error {
	_, err := c.conn.Write([]byte(name + clientToken))
	return err
}

func (c *Client) GetZone(name, clientToken string) error { return c.CreateZone(name, clientToken) }

func NewUUID() string { return rand.Text() }
