package org.loops.dsl.driver;

import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;

/**
 * Under {@code --doit}, jasmin-ct lets {@code #[declassify] a = f(a)} hide a leak of what a stack
 * array held before the call. Programs rely on that where the array is secret only because a buffer
 * was used again. To accept those and no leak, each function that such a caller calls starts with
 * an {@code ArrayInit} of the arrays that it is proved to overwrite.
 */
final class OverwrittenArrays {
  private OverwrittenArrays() {}

  /** Takes an expanded program. */
  static Program reset(Program program, BooleanSupplier isCancelled) {
    Set<String> concerned =
        program.withCallees(
            caller ->
                Statement.flatten(caller.body()).stream()
                    .anyMatch(OverwrittenArrays::declassifiesInPlace));
    return program.mapFunctions(
        function ->
            function.isExported() || !concerned.contains(function.name())
                ? function
                : reset(program, function, isCancelled));
  }

  private static boolean declassifiesInPlace(Statement statement) {
    return statement instanceof Statement.Call
        && statement.site().has(KnownAnnotation.DECLASSIFY)
        && statement.targets().stream()
            .anyMatch(each -> each.type() instanceof Type.Array && each.hasStorage(Storage.STACK));
  }

  private static Function reset(Program program, Function function, BooleanSupplier isCancelled) {
    Stream<Statement> resets =
        function.parameters().stream()
            .filter(each -> each.isArray() && function.returned().contains(each))
            .filter(each -> SafetyChecker.overwrites(program, function, each, isCancelled))
            .map(each -> new Statement.Reset(each.at(each.declaration()), function.site()));
    return function.withBody(Stream.concat(resets, function.body().stream()).toList());
  }
}
