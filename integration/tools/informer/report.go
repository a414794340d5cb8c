package main

import (
	"encoding/json"
	"log"
	"os"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/cache"
)

var output sync.Mutex

// report prints one line, {kind: detail}.
func report(kind string, detail any) {
	output.Lock()
	defer output.Unlock()
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{kind: detail}); err != nil {
		log.Fatalf("reporting: %v", err)
	}
}

func reportObject(event string, object *unstructured.Unstructured) {
	report("received", []any{event, summary(object)})
}

func reportStore(store cache.Store) {
	objects := []any{}
	for _, object := range store.List() {
		objects = append(objects, summary(object.(*unstructured.Unstructured)))
	}
	report("store", objects)
}

func summary(object *unstructured.Unstructured) map[string]any {
	return map[string]any{
		"namespace":       object.GetNamespace(),
		"name":            object.GetName(),
		"resourceVersion": object.GetResourceVersion(),
		"labels":          object.GetLabels(),
		"annotations":     object.GetAnnotations(),
	}
}
