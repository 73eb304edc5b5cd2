package org.loops.dsl.checks.safety;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/**
 * One part of {@code -safetyparam}, which says what arguments are pointers.
 *
 * @param function empty if it holds for all
 * @param lengths names or numbers. The check finds the lengths itself, and only verifies the names
 */
public record SafetyParam(Optional<String> function, List<String> pointers, List<String> lengths) {
  private static final Pattern FORM = Pattern.compile("(?:([\\w:]+)>)?([^>;]*)(?:;([^>;]*))?");

  /** Gives nothing unless the text has the form {@code [FUNCTION>]POINTERS[;LENGTHS]}. */
  public static Optional<SafetyParam> parse(String text) {
    Matcher parts = FORM.matcher(text.strip().replaceAll("\\s*([>;,])\\s*", "$1"));
    return text.isBlank() || !parts.matches()
        ? Optional.empty()
        : Optional.of(
            new SafetyParam(
                Optional.ofNullable(parts.group(1)), names(parts.group(2)), names(parts.group(3))));
  }

  private static List<String> names(String list) {
    return list == null ? List.of() : Splitter.on(',').omitEmptyStrings().splitToList(list);
  }

  boolean holdsFor(Function export) {
    return function.stream().allMatch(export::isNamed);
  }

  List<Diagnostic> faults(Program program, Span whole) {
    List<Function> meant =
        program.functions().stream().filter(each -> each.isExported() && holdsFor(each)).toList();
    if (function.isPresent() && meant.isEmpty()) {
      return List.of(fault(whole, function.get(), "no export function"));
    }
    Span span = function.isPresent() ? meant.get(0).site().span() : whole;
    String owner = function.map(name -> "`" + name + "`").orElse("an export function");
    List<String> known =
        meant.stream().flatMap(each -> ExportProof.argumentNames(each, program.pointer())).toList();
    return Stream.concat(pointers.stream(), lengths.stream().filter(each -> !each.matches("\\d+")))
        .filter(name -> !known.contains(name))
        .map(name -> fault(span, name, "no parameter of " + owner))
        .toList();
  }

  private static Diagnostic fault(Span span, String name, String what) {
    return Diagnostic.of(
        Code.BAD_CONTRACT, span, "`-safetyparam` names `%s`, which is %s".formatted(name, what));
  }
}
