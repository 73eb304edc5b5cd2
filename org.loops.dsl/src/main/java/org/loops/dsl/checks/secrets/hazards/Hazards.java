package org.loops.dsl.checks.secrets.hazards;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Statement;

/**
 * The places of one function at which a mispredicted path may get to foreign bytes although the
 * index is harmless. {@link HazardFlow} finds them.
 *
 * @param stray those that may lie outside their array, since it is a run-time slice
 * @param stale those that may be read before they are written
 * @param calls what each call hands to its callee
 */
public record Hazards(Set<Expr> stray, Set<Expr> stale, Map<Statement, Boundary> calls) {
  /** The hazards of a function's parameters, or of its results. */
  public record Boundary(boolean isFenced, List<Hazard> values) {
    /** What a function is checked for by itself. */
    public static Boundary plain(Function function) {
      return new Boundary(false, Collections.nCopies(function.parameters().size(), Hazard.NONE));
    }

    Boundary join(Boundary other) {
      return new Boundary(
          isFenced && other.isFenced,
          Streams.zip(values.stream(), other.values.stream(), Hazard::join).toList());
    }
  }

  public static Hazards none() {
    return new Hazards(
        Sets.newIdentityHashSet(), Sets.newIdentityHashSet(), new IdentityHashMap<>());
  }
}
