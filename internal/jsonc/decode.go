package jsonc

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Decode stores v in what out points to, by its json tags. An unknown field is an error that offers the nearest
// known one. A scalar is converted where only one reading is possible, and null leaves a field unset.
// A field of type *Value receives the value as it is.
func Decode(file string, v *Value, out any) error {
	return decoder{file}.decode(v, reflect.ValueOf(out).Elem(), "the file")
}

type decoder struct{ file string }

func (d decoder) mismatch(v *Value, what, want string) error {
	return Errorf(d.file, v.Line, "%s must be %s, not %s", what, want, v.Kind)
}

func (d decoder) decode(v *Value, out reflect.Value, what string) error {
	if v.Kind == Null {
		return nil
	}
	if out.Type() == reflect.TypeFor[*Value]() {
		out.Set(reflect.ValueOf(v))
		return nil
	}
	switch out.Kind() {
	case reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		return d.decode(v, out.Elem(), what)
	case reflect.Struct, reflect.Map:
		if v.Kind == Object {
			return d.object(v, out)
		}
		return d.shorthand(v, out, what)
	case reflect.Slice:
		return d.list(v, out, what)
	default:
		return d.scalar(v, out, what)
	}
}

// shorthand lets a struct that implements json.Unmarshaler be written as a string.
func (d decoder) shorthand(v *Value, out reflect.Value, what string) error {
	custom, ok := out.Addr().Interface().(json.Unmarshaler)
	if !ok || v.Kind != String {
		return d.mismatch(v, what, Object.String())
	}
	quoted, err := json.Marshal(v.Text)
	if err == nil {
		err = custom.UnmarshalJSON(quoted)
	}
	if err != nil {
		return d.mismatch(v, what, Object.String())
	}
	return nil
}

func (d decoder) object(v *Value, out reflect.Value) error {
	if out.Kind() == reflect.Map {
		out.Set(reflect.MakeMap(out.Type()))
		for _, m := range v.Members {
			item := reflect.New(out.Type().Elem()).Elem()
			if err := d.decode(m.Value, item, strconv.Quote(m.Name)); err != nil {
				return err
			}
			out.SetMapIndex(reflect.ValueOf(m.Name).Convert(out.Type().Key()), item)
		}
		return nil
	}
	fields := fieldsOf(out.Type())
	for _, m := range v.Members {
		index, known := fields[m.Name]
		if !known {
			return Errorf(d.file, m.Line, "unknown field %q%s", m.Name, Suggest(m.Name, slices.Sorted(maps.Keys(fields))))
		}
		if err := d.decode(m.Value, out.FieldByIndex(index), strconv.Quote(m.Name)); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) list(v *Value, out reflect.Value, what string) error {
	items := v.Items
	if v.Kind == String && out.Type().Elem().Kind() == reflect.String {
		items = []*Value{v}
	} else if v.Kind != Array {
		return d.mismatch(v, what, Array.String())
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	each := "each item of " + what
	for i, item := range items {
		if item.Kind == Null {
			return Errorf(d.file, item.Line, "%s holds a null", what)
		}
		if err := d.decode(item, out.Index(i), each); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) scalar(v *Value, out reflect.Value, what string) error {
	text := strings.TrimSpace(v.Text)
	switch {
	case out.Type() == reflect.TypeFor[Text]() && (v.Kind == Array || v.Kind == Object):
		out.SetString(v.JSON())
	case out.Kind() == reflect.String:
		if v.Kind == Array || v.Kind == Object {
			return d.mismatch(v, what, String.String())
		}
		out.SetString(v.Text)
	case out.Kind() == reflect.Bool:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return d.mismatch(v, what, Bool.String())
		}
		out.SetBool(strings.EqualFold(text, "true"))
	case out.CanFloat(), out.CanInt():
		n, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil || !json.Valid([]byte(text)):
			return d.mismatch(v, what, Number.String())
		case math.Abs(n) > math.MaxInt32:
			return Errorf(d.file, v.Line, "%s is too large", what)
		case out.CanFloat():
			out.SetFloat(n)
		case n != math.Trunc(n):
			return Errorf(d.file, v.Line, "%s must be a whole number, not %s", what, text)
		default:
			out.SetInt(int64(n))
		}
	default:
		return fmt.Errorf("jsonc cannot decode into %s", out.Type())
	}
	return nil
}

var fieldCache sync.Map

// fieldsOf maps a struct's JSON names, those of embedded structs included, to their indexes.
func fieldsOf(t reflect.Type) map[string][]int {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(map[string][]int)
	}
	fields := map[string][]int{}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && name != "" && name != "-" {
			fields[name] = f.Index
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
