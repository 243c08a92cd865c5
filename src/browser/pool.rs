//! A place for each worker that the machine has room for.

use futures::lock::Mutex;
use tokio::sync::Semaphore;

use super::tab;

pub struct Pool<T> {
    /// Strictly in turn, since results are stored in order and the oldest job holds up all others.
    free: Semaphore,
    places: Vec<Mutex<T>>,
}

impl<T: Default> Default for Pool<T> {
    fn default() -> Self {
        let places = Vec::from_iter((0..tab::worker_count()).map(|_| Mutex::default()));
        Self { free: Semaphore::new(places.len()), places }
    }
}

impl<T> Pool<T> {
    /// Waits its turn for a place. Cancelled work gives the place back.
    pub async fn with<R>(&self, work: impl AsyncFnOnce(&mut T) -> R) -> R {
        let _permit = self.free.acquire().await.expect("it is never closed");
        let mut place = self.places.iter().find_map(Mutex::try_lock).expect("one for each permit");
        work(&mut place).await
    }
}
