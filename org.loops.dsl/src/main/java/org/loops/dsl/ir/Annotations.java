package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The {@code #[name = value, ...]} of a declaration or a statement, in source order. */
public record Annotations(List<Annotation> all) {
  public static final Annotations NONE = new Annotations(List.of());

  /** One name with its value. */
  public record Annotation(String name, Value value) {
    public boolean is(KnownAnnotation kind) {
      return name.equals(kind.toString());
    }
  }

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

  /** A variable of the function. Lowering uses it up, before any pass copies variables. */
  public record Reference(Variable variable) implements Value {}

  /** A nested {@code { ... }}. */
  public record Group(Annotations members) implements Value {}

  /** An expression that loopc does not interpret, as its source text. */
  public record Verbatim(String source) implements Value {}

  public static Annotations of(KnownAnnotation kind) {
    return NONE.with(kind);
  }

  public Annotations with(KnownAnnotation kind) {
    return with(kind, new Present());
  }

  public Annotations with(KnownAnnotation kind, Value value) {
    return and(new Annotations(List.of(new Annotation(kind.toString(), value))));
  }

  public Annotations and(Annotations more) {
    return more.all.isEmpty()
        ? this
        : new Annotations(Stream.concat(all.stream(), more.all.stream()).toList());
  }

  public Annotations without(KnownAnnotation... kinds) {
    return new Annotations(
        all.stream().filter(each -> Stream.of(kinds).noneMatch(each::is)).toList());
  }

  public Annotations only(Set<KnownAnnotation> kinds) {
    return new Annotations(all.stream().filter(each -> kinds.stream().anyMatch(each::is)).toList());
  }

  public boolean has(KnownAnnotation kind) {
    return get(kind.toString(), Value.class).isPresent();
  }

  public Optional<BigInteger> count(KnownAnnotation kind) {
    return get(kind.toString(), Count.class).map(Count::value);
  }

  public Optional<Integer> bits(KnownAnnotation kind) {
    return get(kind.toString(), Size.class).map(Size::bits);
  }

  public Optional<String> text(KnownAnnotation kind) {
    return get(kind.toString(), Text.class).map(Text::value);
  }

  public Optional<Variable> variable(KnownAnnotation kind) {
    return get(kind.toString(), Reference.class).map(Reference::variable);
  }

  public Optional<Annotations> members(KnownAnnotation kind) {
    return get(kind.toString(), Group.class).map(Group::members);
  }

  /** In bits, what {@code required_alignment} says of a parameter. */
  public Optional<Integer> requiredAlignment(String parameter) {
    return members(KnownAnnotation.REQUIRED_ALIGNMENT)
        .flatMap(sizes -> sizes.get(parameter, Size.class))
        .map(Size::bits);
  }

  private <V extends Value> Optional<V> get(String name, Class<V> kind) {
    for (Annotation each : all) {
      if (each.name().equals(name) && kind.isInstance(each.value())) {
        return Optional.of(kind.cast(each.value()));
      }
    }
    return Optional.empty();
  }
}
