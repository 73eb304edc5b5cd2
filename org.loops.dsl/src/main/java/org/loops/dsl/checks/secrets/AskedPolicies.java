package org.loops.dsl.checks.secrets;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Variable;

/**
 * The modes in which a function's annotations ask for it to be checked, together with its callees.
 */
public final class AskedPolicies {
  public static final List<Policy> ALL =
      List.of(Policy.DEFAULT, Policy.DEFAULT.inferring(), Policy.SPECULATIVE);

  private static final Set<KnownAnnotation> LEVELS =
      Set.of(KnownAnnotation.PUBLIC, KnownAnnotation.SECRET, KnownAnnotation.POLYMORPHIC);
  private static final Set<KnownAnnotation> SPECULATIVE =
      Set.of(KnownAnnotation.SCT, KnownAnnotation.TRANSIENT);

  private AskedPolicies() {}

  /** Levels in the signature must make a whole type. Around any others, the type is inferred. */
  public static Set<Policy> of(Function function) {
    List<Annotations> signature =
        Streams.concat(
                Stream.of(function.site().annotations()),
                function.parameters().stream().map(Variable::annotations),
                function.results().stream().map(Function.Result::annotations))
            .toList();
    List<Annotations> variables = function.variables().stream().map(Variable::annotations).toList();
    boolean hasType = function.site().has(KnownAnnotation.CT);
    if (hasAny(signature, SPECULATIVE) || hasAny(variables, SPECULATIVE)) {
      return Set.of(hasType ? Policy.DEFAULT : Policy.DEFAULT.inferring(), Policy.SPECULATIVE);
    }
    if (hasType || hasAny(signature, LEVELS)) {
      return Set.of(Policy.DEFAULT);
    }
    return hasAny(variables, LEVELS) ? Set.of(Policy.DEFAULT.inferring()) : Set.of();
  }

  private static boolean hasAny(List<Annotations> places, Set<KnownAnnotation> wanted) {
    return places.stream().anyMatch(annotations -> wanted.stream().anyMatch(annotations::has));
  }
}
