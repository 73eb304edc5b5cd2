package org.loops.dsl.checks.msf;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;

/**
 * What a caller must know of a function's msfs.
 *
 * @param parameters the positions of those that must be msfs
 * @param results those that are msfs, by position
 * @param firstBranch the first branch, fence or update, which the callers' msfs do not record
 * @param stores whether it may store through an address or a pointer
 * @param callsSystem whether it may reach a system call
 */
public record MsfContract(
    Set<Integer> parameters,
    Map<Integer, Msf> results,
    Optional<Span> firstBranch,
    boolean stores,
    boolean callsSystem) {}
