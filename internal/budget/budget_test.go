package budget

import "testing"

func TestAbsorbSpendsWhatAShareSpent(t *testing.T) {
	whole, share := new(Budget), Share(1, 4)
	all := whole.Left(Tokens)
	if share.Spend(Tokens, 10) != nil || !whole.Absorb(share) || whole.Left(Tokens) != all-10 {
		t.Fatalf("%d of %d are left", whole.Left(Tokens), all)
	}
	if whole.Take(Tokens, all-19); whole.Absorb(share) || whole.Left(Tokens) != 9 {
		t.Errorf("10 were taken from 9, which left %d", whole.Left(Tokens))
	}
}
