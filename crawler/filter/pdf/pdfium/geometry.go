package pdfium

import (
	"math"

	"github.com/klippa-app/go-pdfium/structs"
)

// A Box is a rectangle in points, in which y grows downwards.
type Box struct{ Left, Top, Right, Bottom float32 }

// Width returns the box's width.
func (b Box) Width() float32 { return b.Right - b.Left }

// Height returns the box's height.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Union returns the smallest box that holds both.
func (b Box) Union(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// Gap returns the horizontal distance between two boxes; it is negative if they overlap.
func (b Box) Gap(other Box) float32 { return max(other.Left-b.Right, b.Left-other.Right) }

func (b Box) holdsCentreOf(other Box) bool {
	x, y := other.centreX(), other.centreY()
	holdsX, holdsY := b.Left <= x && x <= b.Right, b.Top <= y && y <= b.Bottom
	return holdsX && holdsY
}

func (b Box) centreX() float32 { return (b.Left + b.Right) / 2 }

func (b Box) centreY() float32 { return (b.Top + b.Bottom) / 2 }

func (b Box) overlaps(other Box) bool {
	return b.Gap(other) < 0 && b.Top < other.Bottom && other.Top < b.Bottom
}

// boxOf converts from PDF's coordinates, in which y grows upwards and corners come in any order.
func boxOf(r structs.FPDF_FS_RECTF) Box {
	return Box{min(r.Left, r.Right), -max(r.Top, r.Bottom), max(r.Left, r.Right), -min(r.Top, r.Bottom)}
}

// pointAt returns the box of a point in PDF's coordinates.
func pointAt(x, y float32) Box { return Box{x, -y, x, -y} }

// A matrix turns PDF coordinates into others.
type matrix structs.FPDF_FS_MATRIX

func (m matrix) point(x, y float32) Box { return pointAt(m.A*x+m.C*y+m.E, m.B*x+m.D*y+m.F) }

// then returns the matrix that does what m does, and then what next does.
func (m matrix) then(next matrix) matrix {
	return matrix{
		A: m.A*next.A + m.B*next.C, B: m.A*next.B + m.B*next.D,
		C: m.C*next.A + m.D*next.C, D: m.C*next.B + m.D*next.D,
		E: m.E*next.A + m.F*next.C + next.E, F: m.E*next.B + m.F*next.D + next.F,
	}
}

// A Direction is the way in which text advances on the page.
type Direction uint8

// The directions, a quarter turn apart. Vertical Chinese and Japanese go Down.
const (
	Right Direction = iota
	Up
	Left
	Down
)

func directionOf(m structs.FPDF_FS_MATRIX) Direction {
	quarters := int(math.Round(math.Atan2(float64(m.B), float64(m.A)) / (math.Pi / 2)))
	return Direction((quarters + 4) % 4)
}

// upright returns a box as it lies once the page is turned so that d points to the right.
func (d Direction) upright(b Box) Box {
	for range d {
		b = Box{-b.Bottom, b.Left, -b.Top, b.Right}
	}
	return b
}
