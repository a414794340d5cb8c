//! Makes a Tower layer out of one `async fn`, so that a feature is not buried in service plumbing.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures::future::BoxFuture;
use tower::{Layer, Service};

use crate::{
    body::Response,
    status::{Outcome, Refusal},
};

/// A step of the stack. `In` and `Out` say what is known of the request before and after it.
pub trait Middleware: Send + Sync + 'static {
    type In: Send + 'static;
    type Out;

    fn handle(
        &self,
        input: Self::In,
        next: impl Next<Self::Out>,
    ) -> impl Future<Output = Outcome> + Send;
}

/// The rest of the stack.
pub trait Next<T>: Send {
    fn run(self, input: T) -> BoxFuture<'static, Outcome>;
}

pub fn layer<M: Middleware>(middleware: M) -> MiddlewareLayer<M> {
    MiddlewareLayer(Arc::new(middleware))
}

/// For a step that passes most requests on untouched. Those that it does not `concern` go round
/// it, and pay for no future of its.
pub fn layer_for<M, T>(concern: fn(&M, &T) -> bool, middleware: M) -> OccasionalLayer<M, T> {
    OccasionalLayer(Arc::new(middleware), concern)
}

/// For a step that a later one consults again.
impl<M: Middleware> Middleware for Arc<M> {
    type In = M::In;
    type Out = M::Out;

    fn handle(
        &self,
        input: M::In,
        next: impl Next<M::Out>,
    ) -> impl Future<Output = Outcome> + Send {
        M::handle(self, input, next)
    }
}

pub struct MiddlewareLayer<M>(Arc<M>);

pub struct MiddlewareService<M, S>(Arc<(Arc<M>, S)>);

pub struct OccasionalLayer<M, T>(Arc<M>, fn(&M, &T) -> bool);

pub struct OccasionalService<M, T, S>(MiddlewareService<M, S>, fn(&M, &T) -> bool);

/// Our services apply no backpressure, so none has to be polled for readiness first.
impl<T, S> Next<T> for S
where
    S: Service<T, Future = BoxFuture<'static, Outcome>> + Send,
{
    fn run(mut self, input: T) -> BoxFuture<'static, Outcome> {
        self.call(input)
    }
}

impl<M, S> Layer<S> for MiddlewareLayer<M> {
    type Service = MiddlewareService<M, S>;

    fn layer(&self, inner: S) -> Self::Service {
        MiddlewareService(Arc::new((self.0.clone(), inner)))
    }
}

impl<M, S> Service<M::In> for MiddlewareService<M, S>
where
    M: Middleware,
    S: Next<M::Out> + Clone + Sync + 'static,
{
    type Response = Response;
    type Error = Refusal;
    type Future = BoxFuture<'static, Outcome>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Refusal>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, input: M::In) -> Self::Future {
        let shared = self.0.clone();
        Box::pin(async move { shared.0.handle(input, shared.1.clone()).await })
    }
}

impl<M, S> Clone for MiddlewareService<M, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<M, T, S> Layer<S> for OccasionalLayer<M, T> {
    type Service = OccasionalService<M, T, S>;

    fn layer(&self, inner: S) -> Self::Service {
        OccasionalService(MiddlewareLayer(self.0.clone()).layer(inner), self.1)
    }
}

impl<M, T, S> Service<T> for OccasionalService<M, T, S>
where
    M: Middleware<In = T, Out = T>,
    S: Next<T> + Clone + Sync + 'static,
{
    type Response = Response;
    type Error = Refusal;
    type Future = BoxFuture<'static, Outcome>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Refusal>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, input: T) -> Self::Future {
        let (middleware, inner) = &*self.0.0;
        if self.1(middleware, &input) { self.0.call(input) } else { inner.clone().run(input) }
    }
}

impl<M, T, S> Clone for OccasionalService<M, T, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1)
    }
}
