package words

import (
	"slices"
	"strings"
)

// A Command is one of Redis.
type Command struct {
	Verb Verb
	// Absent and Present are its replies where the entry is not there, and where it is.
	Absent, Present Reply
	// Adds says that to run it twice does the work twice.
	Adds bool

	names string // as go-redis spells them
}

// A Reply is a number, or one of these.
type Reply int

// The replies that are no number.
const (
	Null Reply = -1 - iota
	Text
)

var commands = []Command{
	{Read, Null, Text, false, "Get GetEx HGet ZScore"},
	{Read, 0, Text, false, "HGetAll"},
	{Read, 0, 1, false, "Exists HExists SIsMember"},
	{Claim, 1, 0, false, "SetNX HSetNX MSetNX SAdd ZAddNX"},
	{Claim, Text, Null, false, "SetArgsNX"},
	{Claim, Null, Text, false, "GetSet"},
	{Claim, 1, 2, true, "Incr"},
	{Write, Text, Text, false, "Set SetEx HSet HMSet ZAdd"},
	{Delete, 0, 1, false, "Del Unlink HDel SRem ZRem GetDel"},
	{Expire, 1, 1, false, "Expire PExpire ExpireNX"},
	{Opaque, Text, Text, true, "IncrBy IncrByFloat Decr DecrBy HIncrBy HIncrByFloat ZIncrBy Append"},
	{Opaque, Text, Text, true, "LPush LPushX RPush RPushX LInsert LInsertAfter LInsertBefore Publish SPublish"},
}

// CommandNamed returns the command with a name in any case. One that it does not know is opaque.
func CommandNamed(name string) Command {
	for _, c := range commands {
		if slices.ContainsFunc(strings.Fields(c.names), func(known string) bool { return strings.EqualFold(known, name) }) {
			return c
		}
	}
	return Command{Absent: Text, Present: Text}
}

// AddingCommands returns the names of those that add.
func AddingCommands() (names []string) {
	for _, c := range commands {
		if c.Adds {
			names = append(names, strings.Fields(c.names)...)
		}
	}
	return names
}
