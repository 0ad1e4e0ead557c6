package web

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"ergmlab/internal/analysis"
	"ergmlab/internal/render/report"
)

func numberOr(numeric string, words ...any) jsonObject {
	return jsonObject{"oneOf": []jsonObject{{"type": numeric}, {"type": "string", "enum": words}}}
}

func orNull(schema jsonObject) jsonObject {
	return jsonObject{"anyOf": []jsonObject{schema, {"type": "null"}}}
}

func reference(name string) jsonObject { return jsonObject{"$ref": "#/components/schemas/" + name} }

func resultName(kind analysis.Kind) string { return kind.Name() + "_result" }

func resultSchema(kind analysis.Kind) jsonObject {
	schema := structSchema(cmp.Or(reflect.TypeOf(kind.Result), reflect.TypeFor[struct{}]()))
	schema["properties"].(jsonObject)["notes"] = typeSchema(reflect.TypeFor[[]string]())
	// A result that follows a failed fit may have no other field.
	schema["required"] = []string{"notes"}
	return schema
}

// typeSchema describes how a Go type is written as JSON.
func typeSchema(t reflect.Type) jsonObject {
	switch t {
	case reflect.TypeFor[time.Time]():
		return jsonObject{"type": "string", "format": "date-time"}
	case reflect.TypeFor[report.Number]():
		return orNull(numberOr("number", "Inf", "-Inf"))
	case reflect.TypeFor[analysis.Bound]():
		return numberOr("integer", analysis.AutoBound, analysis.ObservedBound, analysis.NoBound)
	case reflect.TypeFor[jsonObject]():
		return jsonObject{"type": "object"}
	case reflect.TypeFor[json.RawMessage]():
		var results []jsonObject
		for _, kind := range analysis.Kinds() {
			results = append(results, reference(resultName(kind)))
		}
		return jsonObject{"anyOf": results}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return orNull(typeSchema(t.Elem()))
	case reflect.Slice:
		return jsonObject{"type": []string{"array", "null"}, "items": typeSchema(t.Elem())}
	case reflect.Array:
		return jsonObject{"type": "array", "items": typeSchema(t.Elem()), "minItems": t.Len(), "maxItems": t.Len()}
	case reflect.Map:
		return jsonObject{"type": "object", "additionalProperties": typeSchema(t.Elem())}
	case reflect.Struct:
		return structSchema(t)
	case reflect.String:
		return jsonObject{"type": "string"}
	case reflect.Bool:
		return jsonObject{"type": "boolean"}
	case reflect.Float64:
		return jsonObject{"type": "number"}
	default:
		return jsonObject{"type": "integer"}
	}
}

func structSchema(t reflect.Type) jsonObject {
	properties, required := jsonObject{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, omitted, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		schema := typeSchema(field.Type)
		if help := field.Tag.Get("help"); help != "" {
			schema["description"] = help
		}
		if enum := field.Tag.Get("enum"); enum != "" {
			schema["enum"] = strings.Split(enum, ",")
		}
		properties[name] = schema
		if omitted == "" {
			required = append(required, name)
		}
	}
	return jsonObject{"type": "object", "properties": properties, "required": required}
}
