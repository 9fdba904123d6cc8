//! What the log and the summary of `clguard run` are told about a world that has just been learnt.

use super::learn::Depth;
use super::{PROCESS, World};
use crate::driver::{Live, LivePlatform};
use crate::event::{Severity, Site};
use crate::rules::answer;
use crate::spec::table::*;
use crate::spec::{Answers, Query};
use crate::view::{Arrangement, PlatformView};

/// `listed` is the world of platforms that `world` replaces.
pub fn world(world: &World, listed: Option<&World>, found: &[LivePlatform<'_>], arrangement: &Arrangement) {
    if let Some(tally) = world.tally {
        tally.count_platforms(found.len());
        tally.add_facts(&facts(found, &arrangement.platforms));
    }
    if world.depth == Depth::Platforms {
        return dropped_platforms(world, found);
    }
    if world.traces
        && let Some(listed) = listed
    {
        new_names(listed, world);
    }
    for (severity, message) in &arrangement.messages {
        PROCESS.reporter.message(*severity, message);
    }
    dropped_devices(world, found, arrangement);
    oversized_answers(world, found);
}

fn oversized_answers(world: &World, found: &[LivePlatform<'_>]) {
    let platforms = found.iter().map(|live| &live.platform);
    let devices = found.iter().flat_map(|live| &live.devices);
    for (live, scope) in platforms.chain(devices).zip(world.scopes()) {
        for query in live.oversized() {
            let message = format!(
                "{}: {} is too large to learn whole, so the view and the checks may not follow it",
                scope.name,
                Query::name_of(query)
            );
            PROCESS.reporter.message(Severity::Warning, &message);
        }
    }
}

fn dropped_platforms(world: &World, found: &[LivePlatform<'_>]) {
    for (platform, live) in world.platforms.iter().zip(found) {
        let Some(why) = &platform.hidden else { continue };
        let name = live.platform.label(CL_PLATFORM_NAME);
        let message = format!("{} ({name}): dropped by {why}", platform.scope.name);
        PROCESS.reporter.message(Severity::Warning, &message);
    }
}

fn new_names(listed: &World, world: &World) {
    for (before, now) in listed.platforms.iter().zip(&world.platforms) {
        if before.scope.name != now.scope.name {
            let message = format!("{} is {} from here on", before.scope.name, now.scope.name);
            PROCESS.reporter.message(Severity::Note, &message);
        }
    }
}

/// The application will never ask a device that ANGLE drops, so say what is wrong with it now.
fn dropped_devices(world: &World, found: &[LivePlatform<'_>], arrangement: &Arrangement) {
    let lives = found.iter().flat_map(|live| &live.devices);
    let views = arrangement.platforms.iter().flat_map(|platform| &platform.devices);
    for ((live, view), device) in lives.zip(views).zip(&world.devices) {
        if view.dropped_by_angle {
            judge_answers(live, &device.scope);
        }
    }
}

fn judge_answers(live: &Live<'_>, scope: &super::Scope) {
    for name in live.asked().into_keys() {
        let question = live.question(name);
        let Some(row) = question.query() else { continue };
        question.whole(|fetched| {
            let mut findings = Vec::new();
            answer::check(Some(row), &fetched.reply, scope.plans[row.index()].obligation, &mut findings);
            PROCESS.judge(
                &Site::new(row.function.name(), &scope.name, row.name),
                findings,
                fetched.reply.bytes,
            )
        });
    }
}

fn facts(found: &[LivePlatform<'_>], views: &[PlatformView]) -> Vec<String> {
    let mut facts = Vec::new();
    for (live, view) in found.iter().zip(views) {
        let hidden = view.hidden.as_ref().map_or_else(String::new, |why| format!(" [hidden: {why}]"));
        facts.push(format!(
            "driver: {} ({}){hidden}",
            live.platform.label(CL_PLATFORM_NAME),
            live.platform.label(CL_PLATFORM_VERSION)
        ));
        for (answers, device) in live.devices.iter().zip(&view.devices) {
            if device.carries_profile {
                let name = answers.label(CL_DEVICE_NAME);
                facts.push(format!(
                    "the profile is carried by device {} ({name}); the others are hidden",
                    device.label
                ));
            }
        }
    }
    facts
}
