package store

import "reflect"

// mapOverhead is what even a small map takes beside its entries, roughly.
const mapOverhead = 256

// SizeOf estimates the bytes that a record keeps alive. It counts what the record shares with others too.
func SizeOf(record any) int {
	return sizeBehind(reflect.ValueOf(record))
}

// sizeBehind returns the size of what v refers to, without that of v itself.
func sizeBehind(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && v.CanInterface() { // an unexported one leads to no stored data, but to such as a time's zone
			size = int(v.Elem().Type().Size()) + sizeBehind(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields would also describe each field, on every write
			size += sizeBehind(v.Field(i))
		}
	case reflect.Slice:
		element := v.Type().Elem()
		if size = v.Cap() * int(element.Size()); element.Kind() != reflect.Uint8 {
			for i := range v.Len() {
				size += sizeBehind(v.Index(i))
			}
		}
	case reflect.Map:
		if v.Len() > 0 && v.CanInterface() {
			size = sizeOfMap(v)
		}
	default: // it refers to nothing
	}
	return size
}

func sizeOfMap(m reflect.Value) int {
	// One key and one value serve all entries, since a MapIter's own allocate for each.
	key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	size := mapOverhead + m.Len()*int(key.Type().Size()+value.Type().Size())
	for entries := m.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		size += sizeBehind(key) + sizeBehind(value)
	}
	return size
}
