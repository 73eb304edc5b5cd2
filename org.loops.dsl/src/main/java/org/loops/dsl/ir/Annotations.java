package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code #[name = value, ...]} of a declaration or a statement, in source order. */
public record Annotations(List<Annotation> all) {
  public static final Annotations NONE = new Annotations(List.of());

  /** One name with its value. */
  public record Annotation(String name, Value value) {}

  /** What follows an annotation's name. */
  public sealed interface Value {}

  /** Nothing: the name stands alone. */
  public record Present() implements Value {}

  /** An integer. The front end also reads {@code stacksize = "16"} as one. */
  public record Count(BigInteger value) implements Value {}

  /** A word size such as {@code u128}. The front end also reads {@code "u128"} as one. */
  public record Size(int bits) implements Value {}

  /** An identifier or, if quoted, a string. */
  public record Text(String value, boolean quoted) implements Value {}

  /** A nested {@code { ... }}. */
  public record Group(Annotations members) implements Value {}

  /** An expression that loopc does not interpret, as its source text. */
  public record Verbatim(String source) implements Value {}

  public static Annotations of(String name) {
    return NONE.with(name);
  }

  public Annotations with(String name) {
    return and(new Annotations(List.of(new Annotation(name, new Present()))));
  }

  public Annotations and(Annotations more) {
    return more.all.isEmpty()
        ? this
        : new Annotations(Stream.concat(all.stream(), more.all.stream()).toList());
  }

  public Annotations without(String name) {
    return new Annotations(all.stream().filter(each -> !each.name().equals(name)).toList());
  }

  public boolean has(String name) {
    return get(name, Value.class).isPresent();
  }

  public <V extends Value> Optional<V> get(String name, Class<V> kind) {
    for (Annotation each : all) {
      if (each.name().equals(name) && kind.isInstance(each.value())) {
        return Optional.of(kind.cast(each.value()));
      }
    }
    return Optional.empty();
  }
}
