package dev.wavesmith.ir;

/** All the attributes of a function or a call site. Immutable. */
public final class AttributeList {
    public static final AttributeList NONE = new AttributeList(Attributes.NONE, Attributes.NONE, new Attributes[0]);

    private final Attributes function;
    private final Attributes result;
    private final Attributes[] parameters;

    /** Parameters beyond the end of {@code parameters} have no attributes. */
    public AttributeList(Attributes function, Attributes result, Attributes[] parameters) {
        this.function = function;
        this.result = result;
        this.parameters = parameters;
    }

    public Attributes function() {
        return function;
    }

    public Attributes result() {
        return result;
    }

    public Attributes parameter(int index) {
        return index < parameters.length ? parameters[index] : Attributes.NONE;
    }

    public AttributeList withFunction(Attributes attributes) {
        return new AttributeList(attributes, result, parameters);
    }

    public AttributeList withResult(Attributes attributes) {
        return new AttributeList(function, attributes, parameters);
    }

    public AttributeList withParameter(int index, Attributes attributes) {
        Attributes[] all = new Attributes[Math.max(index + 1, parameters.length)];
        for (int i = 0; i < all.length; i++) {
            all[i] = i == index ? attributes : parameter(i);
        }
        return new AttributeList(function, result, all);
    }
}
