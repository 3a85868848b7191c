//! The server's side of delivery: what each client has been sent, and what must go again.

pub(crate) mod client_set;
pub(crate) mod coded_items;
pub(crate) mod news_log;
pub(crate) mod readers;
pub(crate) mod reliable_queue;
pub(crate) mod sections;
pub(crate) mod send_window;
pub(crate) mod sent_packets;
