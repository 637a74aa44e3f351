//! Serves all ports at once. A request takes several turns, and to wait for one warp would hold up all the others.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::port::Port;
use super::requests::Host;
use crate::ending::Ending;
use crate::serving::{Served, Service};

type Request<'a> = Pin<Box<dyn Future<Output = Result<(), Ending>> + 'a>>;

pub struct Server<'a> {
    /// Each with the request that is under way there.
    ports: Vec<(Port<'a>, Option<Request<'a>>)>,
    host: &'a Host<'a>,
}

impl<'a> Server<'a> {
    pub fn new(ports: Vec<Port<'a>>, host: &'a Host<'a>) -> Self {
        Self { ports: ports.into_iter().map(|port| (port, None)).collect(), host }
    }
}

impl Service for Server<'_> {
    fn poll(&mut self) -> Result<Served, Ending> {
        let mut served = Served::Nothing;
        for (port, under_way) in self.ports.iter_mut().filter(|(port, _)| port.is_the_hosts()) {
            served = Served::Something;
            let request = under_way.get_or_insert_with(|| Box::pin(self.host.serve(*port)));
            if let Poll::Ready(outcome) = request.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                *under_way = None;
                outcome?;
            }
        }
        Ok(served)
    }

    fn flush(&mut self) {
        self.host.streams.flush_all();
    }
}
