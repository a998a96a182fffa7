package document

// maxItemNumber keeps a list's numbers within the nine digits that Markdown allows.
const maxItemNumber = 99_999_999

type listState struct {
	container int32 // the one that the list is in
	next      int32 // the next item's number, or bullet
	lastItem  int32
}

// StartOrderedList opens a list whose items are numbered from first on.
func (b *Builder) StartOrderedList(first int) { b.startList(int32(min(max(first, 0), maxItemNumber))) }

// StartTask opens a list item that has a checkbox.
func (b *Builder) StartTask(done bool) {
	if done {
		b.startItem(doneTask)
	} else {
		b.startItem(openTask)
	}
}

func (b *Builder) startList(first int32) {
	b.startBlock()
	// A list that is directly in another is shown as part of the item before it.
	if b.scope.list != 0 && b.scope.depth < maxDepth {
		outer := b.lists[b.scope.list-1]
		if outer.container == b.scope.container && outer.lastItem != none {
			b.scope.container = outer.lastItem
			b.scope.depth++
		}
	}
	b.lists = append(b.lists, listState{container: b.scope.container, next: first})
	b.scope.list = int32(len(b.lists))
}

func (b *Builder) startItem(task taskState) {
	b.startBlock()
	list := &listState{next: bullet}
	if b.scope.list != 0 {
		list = &b.lists[b.scope.list-1]
	}
	if !b.nest(container{kind: itemContainer, list: b.scope.list, number: list.next, task: task}) {
		return
	}
	list.lastItem, b.checkbox = b.scope.container, task
	if list.next != bullet {
		list.next++
	}
}
