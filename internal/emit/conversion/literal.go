package conversion

import (
	"path"
	"reflect"
	"strconv"
)

// appendLiteral appends a value of the package terraform or versioning as Go, laid out as gofmt would leave it. It goes by reflection,
// so that a new field of a table or a row cannot be forgotten. Each struct in a slice has a line of its own.
func appendLiteral(text []byte, v reflect.Value, indent string) []byte {
	switch {
	case v.Kind() == reflect.String && v.Type().PkgPath() != "":
		// Its text is the name of its constant.
		return append(text, path.Base(v.Type().PkgPath())+"."+v.String()...)
	case v.Kind() == reflect.Struct && v.IsZero():
		return append(text, "{}"...)
	case v.Kind() == reflect.String:
		return strconv.AppendQuoteToASCII(text, v.String())
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	case v.Kind() == reflect.Struct:
		separator := "{"
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				text, separator = appendLiteral(append(text, separator+v.Type().Field(i).Name+": "...), field, indent), ", "
			}
		}
	case v.Type().Elem().Kind() == reflect.Struct:
		text = append(text, v.Type().String()+"{\n"...)
		for _, item := range v.Seq2() {
			text = append(appendLiteral(append(text, indent+"\t"...), item, indent+"\t"), ",\n"...)
		}
		text = append(text, indent...)
	default:
		separator := v.Type().String() + "{"
		for _, item := range v.Seq2() {
			text, separator = appendLiteral(append(text, separator...), item, indent), ", "
		}
	}
	return append(text, '}')
}
