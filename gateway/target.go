package gateway

import "slices"

// targetFields are described once, in browser_click: the tool list is sent with every request to the model.
func targetFields() []property {
	return append(simpleTargetFields(), objectArg("within", "", simpleTargetFields()...), stringArg("match", ""))
}

func simpleTargetFields() []property {
	return []property{
		stringArg("ref", ""), stringArg("testid", ""), stringArg("role", ""), stringArg("name", ""), stringArg("label", ""),
		stringArg("placeholder", ""), stringArg("text", ""), stringArg("selector", ""), integerArg("nth", ""),
	}
}

func targetAnd(fields ...property) property { return object(slices.Concat(targetFields(), fields)...) }

func findArg() property { return stringArg("find", "Keep lines with these words") }
