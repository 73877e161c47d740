package retrykit_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
)

func TestFailureIsNeverNilAndClosesTheBody(t *testing.T) {
	body, writer := io.Pipe()
	err := retrykit.Failure(&http.Response{StatusCode: http.StatusGone, Body: body}, nil)
	require.EqualError(t, err, "the server answered 410 Gone")
	assert.Equal(t, http.StatusGone, retrykit.StatusOf(err))
	_, err = writer.Write([]byte("more"))
	require.ErrorIs(t, err, io.ErrClosedPipe)

	assert.Equal(t, io.EOF, retrykit.Failure(&http.Response{StatusCode: http.StatusOK}, io.EOF))
	assert.Error(t, retrykit.Failure(nil, nil))
}

func TestGaveUpKeepsTheLastFailure(t *testing.T) {
	err := retrykit.GaveUp(20, nil, io.EOF)
	require.ErrorIs(t, err, io.EOF)
	assert.ErrorContains(t, err, "attempt 20")
	assert.Equal(t, retrykit.OutOfAttempts, retrykit.Why(nil, err))
}

func TestStatusIsFoundThroughWrapping(t *testing.T) {
	resp := &http.Response{StatusCode: http.StatusNotFound}
	err := fmt.Errorf("load: %w", retrykit.WithStatus(resp, io.EOF))
	assert.Equal(t, http.StatusNotFound, retrykit.StatusOf(err))
	require.ErrorIs(t, err, io.EOF)
	require.EqualError(t, err, "load: EOF")

	assert.Zero(t, retrykit.StatusOf(io.EOF))
	assert.Equal(t, io.EOF, retrykit.WithStatus(nil, io.EOF))
	assert.NoError(t, retrykit.WithStatus(resp, nil))
}

func TestStatusIsKeptWithoutTheCause(t *testing.T) {
	cause := retrykit.WithStatus(&http.Response{StatusCode: http.StatusNotFound}, io.EOF)
	err := retrykit.KeepStatus(cause, io.ErrClosedPipe)
	assert.Equal(t, http.StatusNotFound, retrykit.StatusOf(err))
	require.ErrorIs(t, err, io.ErrClosedPipe)
	require.NotErrorIs(t, err, io.EOF)

	assert.Equal(t, io.ErrClosedPipe, retrykit.KeepStatus(io.EOF, io.ErrClosedPipe))
	assert.NoError(t, retrykit.KeepStatus(cause, nil))
}
