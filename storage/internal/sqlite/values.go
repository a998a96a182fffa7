package sqlite

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
)

// toValue returns the form in which the driver takes a statement's argument.
func toValue(arg any) (driver.Value, error) {
	switch arg.(type) {
	case int64, string, []byte, bool, float64, nil:
		return arg, nil
	}
	return driver.DefaultParameterConverter.ConvertValue(arg)
}

// assign copies a column into the variable that dest points to. NULL becomes the zero value.
func assign(dest any, column driver.Value) error {
	variable := reflect.ValueOf(dest).Elem()
	switch value := column.(type) {
	case nil:
		variable.SetZero()
		return nil
	case int64:
		if assignInteger(variable, value) {
			return nil
		}
	case float64:
		if variable.CanFloat() {
			variable.SetFloat(value)
			return nil
		}
	case string:
		if variable.Kind() == reflect.String {
			variable.SetString(value)
			return nil
		}
	case []byte:
		if variable.Kind() == reflect.Slice {
			variable.SetBytes(value) // the driver has made this copy for us
			return nil
		}
	}
	return fmt.Errorf("a column holds %T where %s is expected", column, variable.Type())
}

func assignInteger(variable reflect.Value, n int64) bool {
	switch {
	case variable.CanInt():
		variable.SetInt(n)
	case variable.CanUint():
		variable.SetUint(uint64(n))
	case variable.CanFloat():
		variable.SetFloat(float64(n))
	case variable.Kind() == reflect.Bool:
		variable.SetBool(n != 0)
	default:
		return false
	}
	return true
}

// List returns ids as an argument for json_each.
func List(ids []int64) string {
	list, _ := json.Marshal(ids) // numbers cannot fail
	return string(list)
}
