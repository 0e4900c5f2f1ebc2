package events

import (
	"encoding/json"
	"reflect"
)

// Marshal encodes a value for the UI: as JSON, with nil slices and maps as empty ones, which is what its types promise.
func Marshal(value any) (json.RawMessage, error) {
	if value == nil {
		return json.RawMessage("null"), nil
	}
	return json.Marshal(withoutNil(reflect.ValueOf(value)).Interface())
}

var marshaler = reflect.TypeFor[json.Marshaler]()

// withoutNil returns a copy, since the original may be in use elsewhere.
func withoutNil(v reflect.Value) reflect.Value {
	if v.Type().Implements(marshaler) {
		return v
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			out := reflect.New(v.Type().Elem())
			out.Elem().Set(withoutNil(v.Elem()))
			return out
		}
	case reflect.Struct:
		out := reflect.New(v.Type()).Elem()
		out.Set(v)
		fillFields(out)
		return out
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 && !v.IsNil() {
			return v
		}
		out := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			out.Index(i).Set(withoutNil(v.Index(i)))
		}
		return out
	case reflect.Map:
		out := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, element := range v.Seq2() {
			out.SetMapIndex(key, withoutNil(element))
		}
		return out
	}
	return v
}

func fillFields(record reflect.Value) {
	for field, value := range record.Fields() {
		switch {
		case value.CanSet():
			value.Set(withoutNil(value))
		case field.Anonymous && value.Kind() == reflect.Struct:
			fillFields(value)
		}
	}
}
