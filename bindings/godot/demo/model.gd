@tool
extends Node3D
## Holds a figure. That is no part of the saved scene, which would keep its bones and then make them again.

const Figure := preload("figure.gd")

var figure: Figure = Figure.new()


func _init() -> void:
	add_child(figure)
