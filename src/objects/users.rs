//! The threads that use one kernel. They are numbered from 1, and 0 stands for none.

use crate::stack::StackId;

/// A thread that never launches again leaves its entries behind, so the oldest make room.
const MAX_LOST: usize = 64;

#[derive(Debug, Default)]
pub struct Users {
    /// The thread that is inside a call which changes the kernel.
    setter: u32,
    /// The last thread that has entered a launch, if it is still inside.
    launcher: u32,
    /// By index, as far as any has been set: the thread that has set the argument, until the next launch.
    owners: Vec<u32>,
    /// Oldest first.
    lost: Vec<Overwrite>,
}

/// A thread's value that another thread has replaced before any launch.
#[derive(Clone, Copy, Debug)]
pub struct Overwrite {
    pub index: u32,
    pub place: Option<StackId>,
    victim: u32,
}

/// What another thread is doing with the kernel at this moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clash {
    Setting,
    Launching,
}

impl Users {
    #[inline(always)]
    fn clash_for_setter(&self, thread: u32) -> Option<Clash> {
        if is_another(self.setter, thread) {
            return Some(Clash::Setting);
        }
        is_another(self.launcher, thread).then_some(Clash::Launching)
    }

    /// Whether setting that argument concerns another thread.
    #[inline(always)]
    pub fn is_contested(&self, thread: u32, index: u32) -> bool {
        let owner = self.owners.get(index as usize).copied().unwrap_or(0);
        is_another(owner, thread) || self.clash_for_setter(thread).is_some()
    }

    /// `index` is of an argument that the kernel has, if the call sets one.
    #[inline(always)]
    pub fn enter_setting(
        &mut self,
        thread: u32,
        index: Option<u32>,
        place: Option<StackId>,
    ) -> Option<Clash> {
        let clash = self.clash_for_setter(thread);
        self.setter = thread;
        if let Some(index) = index {
            self.take_argument(thread, index, place);
        }
        clash
    }

    #[inline(always)]
    fn take_argument(&mut self, thread: u32, index: u32, place: Option<StackId>) {
        let missing = (index as usize + 1).saturating_sub(self.owners.len());
        if missing > 0 && self.owners.try_reserve(missing).is_ok() {
            self.owners.resize(index as usize + 1, 0);
        }
        let Some(owner) = self.owners.get_mut(index as usize) else { return };
        let victim = std::mem::replace(owner, thread);
        self.lost.retain(|lost| (lost.victim, lost.index) != (thread, index));
        if is_another(victim, thread) && self.lost.try_reserve(1).is_ok() {
            self.lost.push(Overwrite { index, place, victim });
            self.lost.drain(..self.lost.len().saturating_sub(MAX_LOST));
        }
    }

    #[inline(always)]
    pub fn leave_setting(&mut self, thread: u32) {
        if self.setter == thread {
            self.setter = 0;
        }
    }

    /// Gives the first of this thread's values that another has replaced.
    pub fn enter_launch(&mut self, thread: u32) -> (Option<Clash>, Option<Overwrite>) {
        self.launcher = thread;
        self.owners.fill(0);
        let first_lost = self.lost.iter().copied().find(|lost| lost.victim == thread);
        self.lost.retain(|lost| lost.victim != thread);
        (is_another(self.setter, thread).then_some(Clash::Setting), first_lost)
    }

    pub fn leave_launch(&mut self, thread: u32) {
        if self.launcher == thread {
            self.launcher = 0;
        }
    }
}

#[inline(always)]
fn is_another(user: u32, thread: u32) -> bool {
    user != 0 && user != thread
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(users: &mut Users, thread: u32, index: u32) {
        assert_eq!(users.enter_setting(thread, Some(index), None), None);
        users.leave_setting(thread);
    }

    /// The index that was overwritten.
    fn launch(users: &mut Users, thread: u32) -> Option<u32> {
        let (clash, lost) = users.enter_launch(thread);
        assert_eq!(clash, None);
        users.leave_launch(thread);
        lost.map(|lost| lost.index)
    }

    #[test]
    fn only_the_thread_whose_value_was_lost_is_told() {
        let mut users = Users::default();
        set(&mut users, 1, 2);
        set(&mut users, 2, 2);
        set(&mut users, 3, 2);
        assert_eq!([3, 1, 2, 1].map(|thread| launch(&mut users, thread)), [None, Some(2), Some(2), None]);
    }

    #[test]
    fn a_task_may_move_between_threads() {
        let mut users = Users::default();
        for (setter, launcher) in [(1, 2), (2, 1), (1, 1), (2, 2)] {
            set(&mut users, setter, 0);
            assert_eq!(launch(&mut users, launcher), None);
        }
    }

    #[test]
    fn two_launches_may_overlap_and_a_change_may_overlap_nothing() {
        let mut users = Users::default();
        assert_eq!([1, 2].map(|thread| users.enter_launch(thread).0), [None, None]);
        assert_eq!(users.enter_setting(3, None, None), Some(Clash::Launching));
        assert_eq!(users.enter_setting(4, None, None), Some(Clash::Setting));
        assert_eq!(users.enter_launch(1).0, Some(Clash::Setting));
    }
}
