package gateway

import (
	"slices"

	"porthole/gateway/schema"
)

// targetFields are described once, in browser_click: the tool list is sent with every request to the model.
func targetFields() []schema.Property {
	return append(simpleTargetFields(), schema.Object("within", simpleTargetFields()...), schema.String("match"))
}

func simpleTargetFields() []schema.Property {
	return []schema.Property{
		schema.String("ref"), schema.String("testid"), schema.String("role"), schema.String("name"), schema.String("label"),
		schema.String("placeholder"), schema.String("text"), schema.String("selector"), schema.Integer("nth"),
	}
}

func targetAnd(fields ...schema.Property) schema.Property {
	return schema.Of(slices.Concat(targetFields(), fields)...)
}

func findArg() schema.Property { return schema.String("find").Doc("Keep lines with these words") }
