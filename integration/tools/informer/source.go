package main

import (
	"context"

	"k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

// source passes the informer's requests on unchanged. It reports objects as they arrive, since
// those of a streamed list that breaks off never reach the store.
type source struct {
	client dynamic.ResourceInterface
	brake  *brake
}

func (s *source) list(ctx context.Context, options meta.ListOptions) (runtime.Object, error) {
	report("list", options.ResourceVersion)
	list, err := s.client.List(ctx, options)
	if err != nil {
		report("ended", err.Error())
		return nil, err
	}
	for _, item := range list.Items {
		reportObject("LISTED", &item)
	}
	report("listed", list.GetResourceVersion())
	return list, nil
}

func (s *source) watch(ctx context.Context, options meta.ListOptions) (watch.Interface, error) {
	if options.SendInitialEvents != nil && *options.SendInitialEvents {
		report("stream", options.ResourceVersion)
	} else {
		s.brake.wait()
		report("watch", options.ResourceVersion)
	}
	upstream, err := s.client.Watch(ctx, options)
	if err != nil {
		report("ended", err.Error())
		return nil, err
	}
	events := make(chan watch.Event)
	watcher := watch.NewProxyWatcher(events)
	go func() {
		// In this order, so that the informer's next request is reported after this one's end.
		defer close(events)
		defer upstream.Stop()
		for event := range upstream.ResultChan() {
			object, isObject := event.Object.(*unstructured.Unstructured)
			if event.Type == watch.Error || !isObject {
				report("ended", errors.FromObject(event.Object).Error())
			} else {
				reportObject(string(event.Type), object)
			}
			select {
			case events <- event:
			case <-watcher.StopChan():
				return
			}
			if event.Type == watch.Error {
				return
			}
		}
		report("ended", "the stream closed")
	}()
	return watcher, nil
}
