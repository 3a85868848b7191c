use tracerline::*;
pub trait Shim { fn set_catch_up(&mut self,_:f64)->Result<(),Error>{Ok(())} fn limit_rewind(&mut self,_:ActorId,_:Option<f64>)->Result<(),Error>{Ok(())} }
impl Shim for Client{} impl Shim for Server{}
