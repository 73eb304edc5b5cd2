package org.loops.dsl.ide.lsp.assist;

import com.google.common.collect.Iterables;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.KnownAnnotation.Position;

/** What may come next in a list of annotations, given the tokens typed after {@code #[}. */
public final class AnnotationWords {
  private static final Set<Position> OF_FUNCTIONS =
      EnumSet.of(Position.FUNCTION, Position.EXPORT_FUNCTION, Position.PROCEDURE);
  private static final Set<Position> OF_VARIABLES =
      EnumSet.of(Position.REGISTER, Position.STACK_VARIABLE, Position.OTHER_VARIABLE);

  private AnnotationWords() {}

  public static boolean isAtName(List<String> typed) {
    return entry(typed).isEmpty();
  }

  /** The annotations that apply in a body, in a signature, or else before a function. */
  static Stream<KnownAnnotation> names(boolean isInBody, boolean isInSignature) {
    Set<Position> here =
        isInBody
            ? EnumSet.complementOf(EnumSet.copyOf(OF_FUNCTIONS))
            : isInSignature ? OF_VARIABLES : OF_FUNCTIONS;
    return Stream.of(KnownAnnotation.values()).filter(known -> known.appliesTo(here));
  }

  /** The annotation that is about to get a value. */
  static Optional<KnownAnnotation> awaitingValue(List<String> typed) {
    List<String> entry = entry(typed);
    return entry.size() > 1 && Iterables.getLast(entry).equals("=")
        ? KnownAnnotation.spelled(entry.get(0))
        : Optional.empty();
  }

  /** Inside the braces of {@code safety}, what is typed of the current clause. */
  static Optional<List<String>> clauseOfContract(List<String> typed) {
    List<String> entry = entry(typed);
    List<String> opening = List.of(KnownAnnotation.SAFETY.toString(), "=", "{");
    return Collections.indexOfSubList(entry, opening) == 0
        ? Optional.of(entry(entry.subList(opening.size(), entry.size())))
        : Optional.empty();
  }

  /** The tokens since the last comma that is outside all brackets. */
  private static List<String> entry(List<String> typed) {
    int first = 0;
    int depth = 0;
    for (int at = 0; at < typed.size(); at++) {
      switch (typed.get(at)) {
        case "(", "[", "{" -> depth++;
        case ")", "]", "}" -> depth--;
        case "," -> first = depth == 0 ? at + 1 : first;
        default -> {}
      }
    }
    return typed.subList(first, typed.size());
  }
}
