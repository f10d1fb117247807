package testkit

// Spec is a document for solution --from, about the sample project. The scripted model sorts it by
// its headings: it leaves out a passage that is worded like a requirement, and must guess a policy.
const Spec = `# Feature Specification: Retry webhooks

<!-- You MUST delete this comment. -->

## Status

Draft, by Kim.

## Background

Support must rebuild lost events by hand today.

Webhooks were added in the first year.

## Goals

- A shop that was down for a day receives every event.

## Requirements

- **FR-001**: Each event MUST be stored with the change that caused it. A worker sends it.
- **FR-002**: A payload MUST be deleted after [NEEDS CLARIFICATION: how long? Legal to confirm]

## Non-Goals

- Ordering between events

## Success Criteria

- **SC-001**: 99.9% of events arrive within a day.
- **SC-002**: Tickets about lost events halve.
`

// SpecThought is the thought file that is made from Spec.
const SpecThought = "Thoughts/retry-webhooks_THOUGHT.md"
