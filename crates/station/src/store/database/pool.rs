//! A few connections, shared by every request.

use std::sync::Mutex;

use tokio::sync::Semaphore;

use super::{Access, Connection};
use crate::lock;
use crate::store::{Result, blocking};

type Connect = Box<dyn Fn() -> Result<Connection> + Send + Sync>;

/// Work waits for its turn as a task, and takes a thread only once it has a connection. So a
/// thousand requests cost no more threads than there are connections.
pub struct Pool {
    turns: Semaphore,
    idle: Mutex<Vec<Connection>>,
    connect: Connect,
}

impl Pool {
    pub fn new(
        size: usize,
        connect: impl Fn() -> Result<Connection> + Send + Sync + 'static,
    ) -> Self {
        Self {
            turns: Semaphore::new(size),
            idle: Mutex::default(),
            connect: Box::new(connect),
        }
    }

    /// Dropped before its turn, it does nothing; after that it cannot be abandoned.
    pub async fn with<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let _turn = self.turns.acquire().await;
        blocking(|| {
            let db = self.sound().map_or_else(&self.connect, Ok)?;
            let outcome = work(&db);
            lock(&self.idle).push(db);
            outcome
        })
    }

    pub async fn transact<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        self.with(|db| db.transact(access, work)).await
    }

    /// One more connection, for work that needs two at once.
    pub fn extra(&self) -> Result<Connection> {
        (self.connect)()
    }

    fn sound(&self) -> Option<Connection> {
        let mut idle = lock(&self.idle);
        idle.retain(|db| !db.is_broken());
        idle.pop()
    }
}
