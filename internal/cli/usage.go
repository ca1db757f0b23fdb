package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A usageError is a mistake in the command's own words.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// takes checks the number of a command's arguments.
func takes(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usagef("%s takes %s, but was given %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

const anInput = "one INPUT, a scene, a shader's file or - for standard input"

var noArguments, oneInput = takes("no arguments", 0, 0), takes(anInput, 1, 1)

// exclusive refuses more than one of some flags.
func exclusive(cmd *cobra.Command, names ...string) {
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		given := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return !cmd.Flags().Changed(name) })
		if len(given) > 1 {
			return usagef("give only one of --%s", strings.Join(given, " and --"))
		}
		return nil
	})
}

// A choice is the value of a flag that takes one of some names, in any case.
type choice struct {
	value *string
	names []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "string" }

func (c choice) Set(text string) error {
	if *c.value = strings.ToLower(text); !slices.Contains(c.names, *c.value) {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(c.names, ", "))
	}
	return nil
}

// choiceFlag adds a flag that takes one of some names, and has the shell complete them.
func choiceFlag(cmd *cobra.Command, value *string, flag, usual, usage string, names ...string) {
	*value = usual
	cmd.Flags().Var(choice{value, names}, flag, usage)
	_ = cmd.RegisterFlagCompletionFunc(flag, completeNames(names...)) // the flag is new
}

func namesOf[T any](choices map[string]T) []string { return slices.Sorted(maps.Keys(choices)) }

// wholePair reads two whole numbers with something between them.
func wholePair(text, between string) (first, second int, ok bool) {
	left, right, _ := strings.Cut(strings.ToLower(text), between)
	first, errFirst := strconv.Atoi(strings.TrimSpace(left))
	second, errSecond := strconv.Atoi(strings.TrimSpace(right))
	return first, second, errFirst == nil && errSecond == nil
}

// reword puts what cobra says of flags as the commands' own messages do.
func reword(err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag, value := bad.GetFlag(), bad.GetValue()
		switch kind := flag.Value.Type(); {
		case errors.Is(err, strconv.ErrRange):
			return usagef("--%s %s is out of range", flag.Name, value)
		case strings.HasPrefix(kind, "int"):
			return usagef("--%s %q is not a whole number", flag.Name, value)
		case strings.HasPrefix(kind, "float"):
			return usagef("--%s %q is not a number", flag.Name, value)
		case kind == "bool":
			return usagef("--%s takes no value", flag.Name)
		}
		return usagef("--%s %v", flag.Name, bad.Unwrap())
	}
	return err
}

// hideDefault is for a flag whose help gives its default in words. pflag prints any default but "0".
func hideDefault(cmd *cobra.Command, name string) { cmd.Flags().Lookup(name).DefValue = "0" }
