//! The groups of checks that are switched on, besides `queries`, which always is.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    pub calls: bool,
    pub lifetimes: bool,
    pub ordering: bool,
    pub memory: bool,
}

impl Checks {
    const ALL: Self = Self { calls: true, lifetimes: true, ordering: true, memory: true };

    /// The error says what is valid.
    pub(super) fn parse(list: &str) -> Result<Self, String> {
        let mut checks = Self::default();
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match name.to_lowercase().as_str() {
                "queries" => {}
                "calls" => checks.calls = true,
                "lifetimes" => checks.lifetimes = true,
                "ordering" => checks.ordering = true,
                "memory" => checks.memory = true,
                "all" => checks = Self::ALL,
                _ => {
                    return Err(
                        "it takes a list of queries, calls, lifetimes, ordering, memory and all".into()
                    );
                }
            }
        }
        Ok(checks)
    }

    /// Objects are then kept too, with their places and declarations.
    #[inline(always)]
    pub fn hooks_every_call(self) -> bool {
        self.calls | self.lifetimes | self.ordering | self.memory
    }

    /// Whether the order of commands is kept.
    #[inline(always)]
    pub fn follows_commands(self) -> bool {
        self.ordering | self.memory
    }

    /// Of the groups that are on.
    pub fn names(self) -> Vec<&'static str> {
        let groups = [
            ("queries", true),
            ("calls", self.calls),
            ("lifetimes", self.lifetimes),
            ("ordering", self.ordering),
            ("memory", self.memory),
        ];
        groups.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_add_up_in_any_case_and_spacing() {
        let checks = Checks::parse(" Calls, memory,").unwrap();
        assert_eq!(checks.names(), ["queries", "calls", "memory"]);
        assert_eq!(Checks::parse("calls,all"), Checks::parse("memory,ordering,lifetimes,calls"));
    }

    #[test]
    fn any_group_but_queries_hooks_every_call() {
        assert!(!Checks::parse("queries").unwrap().hooks_every_call());
        assert!(Checks::parse("ordering").unwrap().hooks_every_call());
    }

    #[test]
    fn an_unknown_group_is_refused_with_the_valid_ones() {
        assert!(Checks::parse("calls,leaks").unwrap_err().contains("lifetimes"));
    }
}
