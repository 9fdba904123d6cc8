//! Tests through the built library and command, under the system's loader and real drivers.

mod audit;
mod audit_legal;
mod baselines;
mod broken_drivers;
mod check;
mod clamp;
mod command;
mod descendants;
mod descriptors;
mod enforce;
mod files;
mod harness;
mod host;
mod install;
mod loadable;
mod manual;
mod modes;
mod pipeline;
mod profiles;
mod reproducers;
mod rules;
mod sanitizers;
mod selection;
mod signals;
mod stacks;
mod startup;
