package solution

import (
	"reflect"
	"testing"
)

func expect(t *testing.T, got []int64, want ...int64) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExamples(t *testing.T) {
	t.Run("even", func(t *testing.T) { expect(t, SplitBill(90, []int64{1, 2}), 30, 60) })
	t.Run("tie", func(t *testing.T) { expect(t, SplitBill(100, []int64{1, 1, 1}), 34, 33, 33) })
}

func TestTheGreatestLossComesFirst(t *testing.T) {
	expect(t, SplitBill(10, []int64{1, 2, 4}), 1, 3, 6)
}

func TestLargeAmountsStayExact(t *testing.T) {
	expect(t, SplitBill(1e17-1, []int64{1, 2}), 33333333333333333, 66666666666666666)
}
