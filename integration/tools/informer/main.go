// Runs one client-go informer as an operator would, with in-cluster settings and nothing else, and
// reports what it asks, receives and stores as JSON lines. integration/tests/e2e/informers reads them.
//
//	informer [-held] RESOURCE
//
// RESOURCE is of the core group. KUBE_FEATURE_WatchListClient=true makes client-go stream its lists.
// The line "hold" on standard input delays each new watch until the line "release".
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

func main() {
	held := flag.Bool("held", false, `start as after "hold"`)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: informer [-held] RESOURCE")
	}
	config, err := rest.InClusterConfig()
	if err != nil {
		log.Fatalf("reading the in-cluster settings: %v", err)
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		log.Fatalf("making a client: %v", err)
	}

	source := &source{
		client: client.Resource(schema.GroupVersionResource{Version: "v1", Resource: flag.Arg(0)}),
		brake:  newBrake(*held),
	}
	informer := cache.NewSharedIndexInformer(
		&cache.ListWatch{ListWithContextFunc: source.list, WatchFuncWithContext: source.watch},
		&unstructured.Unstructured{}, 0, cache.Indexers{})
	// A handler runs after the store has changed, so the last report is of the store as it stays.
	changed := func(any) { reportStore(informer.GetStore()) }
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    changed,
		UpdateFunc: func(_, object any) { changed(object) },
		DeleteFunc: changed,
	})
	if err != nil {
		log.Fatalf("adding a handler: %v", err)
	}
	go informer.RunWithContext(context.Background())
	if err := source.brake.obey(os.Stdin); err != nil {
		log.Fatal(err)
	}
}
