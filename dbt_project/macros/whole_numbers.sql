{# A list of radii or windows as someone typed it: checked, ascending and without repeats. #}
{% macro whole_numbers(numbers, name) %}
    {% set listed = numbers if numbers is sequence and numbers is not string else [numbers] %}
    {% if not listed or listed | reject('integer') | list or listed | min < 1 %}
        {% do exceptions.raise_compiler_error(
            name ~ ' must be a list of whole numbers above 0, such as [7, 28], but is ' ~ numbers
        ) %}
    {% endif %}
    {{ return(listed | unique | sort) }}
{% endmacro %}
