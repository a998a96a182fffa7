package pdfium

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// A field is a place in a form, with what was entered there.
//
// A file stores both a value and its appearance. Programs that fill in forms
// often leave the appearance missing or stale, so the value counts.
type field struct {
	box   Box
	value string
	// isDrawn says that the appearance is read instead: there is no value, or a script formats it, as 0.15 to 15%.
	isDrawn bool
}

// openForm lets PDFium answer questions about fields. It runs no scripts, so it calls none of these functions.
func (r *fileReader) openForm() (closeForm func()) {
	opened, err := r.pdf.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: r.document,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err != nil {
		return func() {}
	}
	r.form = opened.FormHandle
	return func() {
		_, _ = r.pdf.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: r.form})
	}
}

func (r *fileReader) readField(widget references.FPDF_ANNOTATION) field {
	f := field{box: r.boxOfAnnotation(widget)}
	kind, isPassword := r.kindOfField(widget)
	switch {
	case isPassword:
	case kind == enums.FPDF_FORMFIELD_TYPE_CHECKBOX, kind == enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		f.value = "☐"
		if cmp.Or(r.stringOf(widget, "AS"), r.stringOf(widget, "V"), "Off") != "Off" {
			f.value = "☒"
		}
	default:
		f.value = cmp.Or(r.chosenOptions(widget), r.valueOfField(widget), r.stringOf(widget, "V"))
		f.isDrawn = (f.value == "" || r.hasScripts(widget)) && r.drawsText(widget)
	}
	return f
}

func (r *fileReader) kindOfField(widget references.FPDF_ANNOTATION) (kind enums.FPDF_FORMFIELD_TYPE, isPassword bool) {
	const passwordFlag = 1 << 13
	listed, kindErr := r.pdf.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: r.form, Annotation: widget})
	flags, flagsErr := r.pdf.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: r.form, Annotation: widget})
	switch {
	case kindErr == nil && flagsErr == nil && listed.FormFieldType > 0:
		return listed.FormFieldType, flags.Flags&passwordFlag != 0
	case r.stringOf(widget, "AS") != "": // Joining files keeps their fields, but may drop the list of them.
		return enums.FPDF_FORMFIELD_TYPE_CHECKBOX, false
	}
	return enums.FPDF_FORMFIELD_TYPE_UNKNOWN, false
}

func (r *fileReader) valueOfField(widget references.FPDF_ANNOTATION) string {
	value, err := r.pdf.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: r.form, Annotation: widget})
	if err != nil {
		return ""
	}
	return value.FormFieldValue
}

// chosenOptions returns the labels of a list's chosen entries, whose values may be codes.
func (r *fileReader) chosenOptions(widget references.FPDF_ANNOTATION) string {
	var labels []string
	count, err := r.pdf.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: r.form, Annotation: widget})
	for i := 0; err == nil && i < count.OptionCount; i++ {
		option, err := r.pdf.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: r.form, Annotation: widget, Index: i})
		if err != nil || !option.IsOptionSelected {
			continue
		}
		if label, err := r.pdf.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: r.form, Annotation: widget, Index: i}); err == nil {
			labels = append(labels, label.OptionLabel)
		}
	}
	return strings.Join(labels, ", ")
}

func (r *fileReader) hasScripts(widget references.FPDF_ANNOTATION) bool {
	actions, err := r.pdf.FPDFAnnot_HasKey(&requests.FPDFAnnot_HasKey{Annotation: widget, Key: "AA"})
	return err == nil && actions.HasKey
}

func (r *fileReader) drawsText(widget references.FPDF_ANNOTATION) bool {
	count, err := r.pdf.FPDFAnnot_GetObjectCount(&requests.FPDFAnnot_GetObjectCount{Annotation: widget})
	for i := 0; err == nil && i < count.Count; i++ {
		object, err := r.pdf.FPDFAnnot_GetObject(&requests.FPDFAnnot_GetObject{Annotation: widget, Index: i})
		if err != nil {
			continue
		}
		kind, err := r.pdf.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err == nil && (kind.Type == enums.FPDF_PAGEOBJ_TEXT || kind.Type == enums.FPDF_PAGEOBJ_FORM) {
			return true
		}
	}
	return false
}

// placeFields puts what each field holds next to its label, as if it had been drawn there.
func placeFields(runs []Run, fields []field) []Run {
	usual := Run{Font: Font{Size: 10}}
	if len(runs) > 0 {
		usual = slices.MaxFunc(runs, func(a, b Run) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	}
	for _, f := range fields {
		box := usual.Direction.upright(f.box)
		var own []Run
		if f.isDrawn {
			isOwn := func(run Run) bool { return box.holdsCentreOf(run.Box) }
			own = slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return !isOwn(run) })
			runs = slices.DeleteFunc(runs, isOwn)
		}
		if len(own) == 0 {
			own = runsOfValue(f.value, box, usual)
		}
		if len(own) > 0 {
			index, tag := placeOf(own[0], runs)
			for i := range own {
				own[i].Tag, own[i].AfterSpace = tag, true
			}
			runs = slices.Insert(runs, index, own...)
		}
	}
	return runs
}

// runsOfValue returns a value in one line at the top of its box, or nothing if it is blank.
func runsOfValue(value string, box Box, usual Run) []Run {
	text, size := strings.Join(strings.Fields(value), " "), usual.Font.Size
	if text == "" {
		return nil
	}
	baseline := box.Top + min(box.Height()/2, size) + size/3
	width := min(box.Width(), float32(utf8.RuneCountInString(text))*size/2)
	return []Run{{
		Text: text, Direction: usual.Direction, Font: Font{Size: size}, Baseline: baseline,
		Box: Box{box.Left, baseline - ascent*size, box.Left + width, baseline + descent*size},
	}}
}

// placeOf returns where among the runs a value belongs, and the tag of its neighbour:
// after the nearest to its left, else before the nearest to its right, else after the nearest above it.
func placeOf(value Run, runs []Run) (index int, tag Tag) {
	const toTheRight, above = 1e4, 2e4 // added to distances, which are in points
	index = len(runs)
	best := float32(3e4)
	for i, run := range runs {
		across, down := value.Box.Left-run.Box.Left, value.Baseline-run.Baseline
		isLevel := abs(down) < 0.6*value.Font.Size
		distance, place := above+down+max(value.Box.Gap(run.Box), 0), i+1
		switch {
		case run.Direction != value.Direction, !isLevel && down < 0:
			continue
		case isLevel && across >= 0:
			distance = across
		case isLevel:
			distance, place = toTheRight-across, i
		}
		if distance <= best {
			best, index, tag = distance, place, run.Tag
		}
	}
	return index, tag
}
