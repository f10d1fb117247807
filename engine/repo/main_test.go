package repo_test

import (
	"testing"

	"gatehouse/internal/testkit"
)

// This is outside the package because testkit imports it.
func TestMain(m *testing.M) { testkit.Main(m) }
